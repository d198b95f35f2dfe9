"""The neutral elements that a screen, a page or an export draws."""
