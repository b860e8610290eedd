"""Node-RED: a flow editor in D3 and jQuery UI, with its messages over a WebSocket."""

import json

_PLACE = {"z": "tab", "y": 80}
_FLOWS = [
    {"id": "tab", "type": "tab", "label": "Harbour flow"},
    {"id": "in", "type": "inject", "name": "Gauge", "payload": "6 * 7001", "payloadType": "jsonata"}
    | {"props": [{"p": "payload"}], "x": 160, "wires": [["out"]], **_PLACE},
    {"id": "out", "type": "debug", "name": "Log", "active": True, "tosidebar": True, "x": 380, **_PLACE},
]

INSTALL = ["npm", "node-red@4.1.0"]
FILES = {
    "flows.json": json.dumps(_FLOWS),
    "settings.js": """
module.exports = {
  uiHost: "127.0.0.1", flowFile: "flows.json", credentialSecret: false, telemetry: { enabled: false },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};
""",
}
START = 'exec node-red --userDir "$PWD" --settings "$PWD/settings.js" --port $PORT'
READY = "/flows"
HOME = ("/", "Harbour flow")
TASKS = {
    "inject a message and read it": [
        ("click", "css", "#red-ui-tab-debug-link-button"),
        ("click", "css", "#in .red-ui-flow-node-button-button"),
        ("see", "42006"),
    ],
    "switch a node off and deploy": [
        ("click", "css", "#out .red-ui-flow-node-button-button"),
        ("click", "link", "Deploy"),
        ("click", "button", "Confirm deploy"),
        ("see", "Successfully deployed"),
        ("api", "/flows", '"active":false'),
    ],
}
