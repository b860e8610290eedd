"""Consul: Ember and Ember Data, with blocking queries and a CodeMirror 5 editor."""

INSTALL = ["conda", "consul=1.7.3"]
START = """
(until consul kv put -http-addr 127.0.0.1:$PORT tides/high noon; do sleep 1; done) &
exec consul agent -dev -ui -bind 127.0.0.1 -http-port $PORT -dns-port -1 -grpc-port -1 \\
  -hcl 'disable_update_check = true'
"""
READY = "/v1/kv/tides/high"
HOME = ("/ui/", "Health Checks")
TASKS = {
    "browse the keys": [
        ("click", "link", "Key/Value"),
        ("click", "link", "tides"),
        ("click", "link", "high"),
        ("see", "noon"),
    ],
    "add a key": [
        ("goto", "/ui/dc1/kv"),
        ("click", "link", "Create"),
        ("fill", "textbox", "Key or folder", "berths"),
        ("click", "button", "Save"),
        ("api", "/v1/kv/?keys", "berths"),
    ],
}
