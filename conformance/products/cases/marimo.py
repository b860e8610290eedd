"""marimo: a reactive notebook of custom elements around React, with its kernel over a WebSocket."""

INSTALL = ["pip", "marimo==0.25.2"]
FILES = {
    "app.py": """
import marimo

app = marimo.App()

@app.cell
def _():
    import marimo as mo
    name, bicycle = mo.ui.text(placeholder="Passenger"), mo.ui.checkbox(label="Bicycle")
    mo.vstack([mo.md("# Ferry bookings"), name, bicycle])
    return bicycle, mo, name

@app.cell
def _(bicycle, mo, name):
    mo.md(f"{name.value or 'Nobody'} pays {9 + 4 * bicycle.value} pounds")
    return
"""
}
START = "MARIMO_SKIP_UPDATE_CHECK=1 exec marimo run app.py --headless --host 127.0.0.1 --port $PORT"
HOME = ("/", "Nobody pays 9 pounds")
TASKS = {
    "enter a name": [("fill", "textbox", "Passenger", "Ann"), ("press", "Enter"), ("see", "Ann pays 9")],
    "tick a box": [("click", "checkbox", "Bicycle"), ("see", "pays 13 pounds")],
}
