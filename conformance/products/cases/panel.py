"""Panel: Bokeh's views, each in a shadow root, kept in step with Python over a WebSocket."""

INSTALL = ["pip", "panel==1.8.2"]
FILES = {
    "app.py": """
import panel as pn

name, book = pn.widgets.TextInput(name="Passenger"), pn.widgets.Button(name="Book")
answer = pn.pane.Markdown()
book.on_click(lambda _: answer.param.update(object=f"Booked for **{name.value_input}**"))
fares = {"Mull": 9, "Barra": 31}
island = pn.widgets.Select(name="Island", options=list(fares))
fare = pn.bind(lambda chosen: f"The fare is {fares[chosen]} pounds", island)
pn.Column("# Ferry bookings", name, book, answer, island, fare).servable()
"""
}
START = "exec panel serve app.py --address 127.0.0.1 --port $PORT --allow-websocket-origin 127.0.0.1:$PORT"
READY = "/app"
HOME = ("/app", "The fare is 9 pounds")
TASKS = {
    "press a button": [
        ("fill", "textbox", "Passenger", "Ann"),
        ("click", "button", "Book"),
        ("see", "Booked for Ann"),
    ],
    "pick an option": [("select", "combobox", "Island", "Barra"), ("see", "31 pounds")],
}
