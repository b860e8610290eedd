// The TypeScript SDK's half of sdk.py: node sdk.mjs BINARY SITE MCP_URL TOKEN

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const [binary, site, url, token] = process.argv.slice(2);

const onStdio = (profile) =>
  new StdioClientTransport({ command: binary, args: ["--mcp", "--mcp-profile", profile], stderr: "ignore" });
const overHttp = () =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } });

async function connect(transport) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(transport);
  return client;
}

const toolNames = async (client) => (await client.listTools()).tools.map((tool) => tool.name);

for (const transport of [onStdio("full"), overHttp()]) {
  const client = await connect(transport);
  assert((await toolNames(client)).includes("fill"));
  await client.callTool({ name: "navigate", arguments: { url: site } });
  await client.callTool({ name: "fill", arguments: { fields: { Name: "ann", Password: "sesame" }, submit: true } });
  const { content } = await client.callTool({ name: "read" });
  assert.match(content[0].text, /# user=ann/);
  await client.close();
}

const minimal = await connect(onStdio("minimal"));
const grown = new Promise((resolve) => minimal.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
await minimal.callTool({ name: "help", arguments: { topic: "interaction" } });
await grown;
assert((await toolNames(minimal)).includes("click"));
await minimal.close();

console.log("TypeScript SDK: a login on stdio and over HTTP, and a tool list that grows");
