"""The yardstick: a stock Input and a RichLog of 100 lines, saving nothing."""

from textual.app import App
from textual.widgets import Input, RichLog


class Bare(App):
    def compose(self):
        yield RichLog()
        yield Input()

    def on_mount(self):
        for number in range(1, 101):
            self.query_one(RichLog).write(f"20:41 Leila  Bauchtanz +3  - - 0 0  = 1  line {number}")
        self.query_one(Input).focus()

    def on_input_submitted(self, event):
        self.query_one(RichLog).write(event.value)
        event.input.clear()


if __name__ == "__main__":
    Bare().run()
