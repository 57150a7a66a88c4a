import { type Rule, unreadableRule } from '../../kit/rule.js';
import { absentValues } from './absent-values.js';
import { agentCard } from './agent-card.js';
import { callContext } from './call-context.js';
import { changedField } from './changed-field.js';
import { client, syncClient } from './client.js';
import { customHandler, customHttp, extensionHeader, pushSender } from './custom-code.js';
import { destructuring } from './destructuring.js';
import { enumAsText, enums } from './enums.js';
import { errorData, errors } from './errors.js';
import { cancelTask, detachedExecutor, eventOrder, executorError, openingTask } from './executors.js';
import { expressApp } from './express-app.js';
import { finalFlag } from './final-flag.js';
import { customTransport, imports, jsonRpcTypes } from './imports.js';
import { kinds } from './kinds.js';
import { legacyCompat } from './legacy-compat.js';
import { moduleMock } from './module-mock.js';
import { jestConfig, nodeVersion, peerRange } from './package.js';
import { partReads } from './part-reads.js';
import { parts } from './parts.js';
import { persistedTasks } from './persisted-tasks.js';
import { presentFields } from './present-fields.js';
import { publish } from './publish.js';
import { pushAuthSchemes, pushConfig, pushConfigId, pushPayload } from './push-config.js';
import { pushStore } from './push-store.js';
import { requiredFields } from './required-fields.js';
import { oauthFlows, security } from './security.js';
import { sendConfiguration } from './send-configuration.js';
import { serialised } from './serialised.js';
import { storeMiss, storeScope, taskStoreList } from './stores.js';
import { streams } from './streams.js';
import { resubscribeFinished, taskHistory } from './task-calls.js';
import { types } from './types.js';
import { untypedUse } from './untyped-use.js';

export const unreadable: Rule = {
  ...unreadableRule('a2a-v1'),
  why: 'A file that does not parse, is generated, or whose rewrite would not parse, is left as it is. Both versions of the SDK have one name, so it has to be migrated by hand before the pull request is merged.',
};

/**
 * The order matters in three ways. `imports` settles local names. Of two wraps of one expression, the earlier goes
 * outside. And a use of a field goes to the first rule that takes it, so `changed-field` comes after all that do.
 */
export const rules: readonly Rule[] = [
  unreadable,
  imports,
  jsonRpcTypes,
  types,

  // Clients
  client,
  syncClient,
  streams,
  customTransport,

  // The data model
  enums,
  enumAsText,
  parts,
  kinds,
  partReads,
  destructuring,
  requiredFields,
  finalFlag,
  absentValues,
  presentFields,
  sendConfiguration,
  agentCard,
  security,
  oauthFlows,
  pushConfig,
  pushAuthSchemes,

  // Servers
  publish,
  openingTask,
  expressApp,
  legacyCompat,
  errors,
  errorData,
  callContext,
  taskStoreList,
  persistedTasks,
  pushStore,

  // Behaviour that differs
  eventOrder,
  detachedExecutor,
  cancelTask,
  executorError,
  resubscribeFinished,
  taskHistory,
  storeScope,
  storeMiss,
  pushConfigId,
  pushPayload,
  extensionHeader,

  // What is left for a person
  pushSender,
  customHandler,
  customHttp,
  serialised,
  untypedUse,
  changedField,
  moduleMock,
  nodeVersion,
  jestConfig,
  peerRange,
];
