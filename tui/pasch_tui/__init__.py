"""The shell commands and the screens. Its public interface is the `pasch` command."""

__all__: list[str] = []
