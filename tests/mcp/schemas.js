// Checks messages against the protocol's published JSON Schemas, where ../shared/mcp has them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import {root} from '../support/harness.js';

const folder = path.join(root, '../shared/mcp');
export const withoutSchemas = !fs.existsSync(folder) && "the protocol's schemas are not here";

const resultTypes = {
  initialize: 'InitializeResult',
  'server/discover': 'DiscoverResult',
  'tools/list': 'ListToolsResult',
  'tools/call': 'CallToolResult',
  'resources/list': 'ListResourcesResult',
  'resources/templates/list': 'ListResourceTemplatesResult',
  'resources/read': 'ReadResourceResult',
  'prompts/list': 'ListPromptsResult',
  'prompts/get': 'GetPromptResult',
  'subscriptions/listen': 'SubscriptionsListenResult',
};
const loaded = new Map();

function load(version) {
  const schema = JSON.parse(fs.readFileSync(path.join(folder, `schema-${version}.json`), 'utf8'));
  // Each validator runs a few times only, so compiling it is most of the cost.
  const options = {strict: false, validateSchema: false, inlineRefs: false, code: {optimize: false}};
  const ajv = addFormats(new (schema.$defs ? Ajv2020 : Ajv)(options)).addSchema(schema, 'mcp');
  return (type, value) => {
    const validate = ajv.getSchema(`mcp#/${schema.$defs ? '$defs' : 'definitions'}/${type}`);
    if (!validate(value)) assert.fail(`not a ${type}: ${ajv.errorsText(validate.errors)}`);
  };
}

/** `method` is that of the request which the message answers, if it answers one. */
export function checkMessage(version, message, method) {
  if (!loaded.has(version)) loaded.set(version, load(version));
  const check = loaded.get(version);
  check('JSONRPCMessage', message);
  if (message.method) check('ServerNotification', message);
  if (message.result) check(resultTypes[method] ?? 'EmptyResult', message.result);
}
