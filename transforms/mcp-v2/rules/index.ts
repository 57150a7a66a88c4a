import { type Rule, unreadableRule } from '../../kit/rule.js';
import { abort } from './abort.js';
import { authorizationHeader } from './authorization-header.js';
import { callToolSchema } from './call-tool-schema.js';
import { capabilities } from './capabilities.js';
import { completable } from './completable.js';
import { contextEscapes } from './context-escapes.js';
import { deprecated } from './deprecated.js';
import { errorDuckTyping } from './error-duck-typing.js';
import { errorGuard } from './error-guard.js';
import { extApps } from './ext-apps.js';
import { extAppsInboundDrop } from './ext-apps-inbound-drop.js';
import { fakeClient } from './fake-client.js';
import { fakeConfig } from './fake-config.js';
import { fakeContext } from './fake-context.js';
import { fakeHandlers } from './fake-handlers.js';
import { fakeServer } from './fake-server.js';
import { handlerContext } from './handler-context.js';
import { handlerSchema } from './handler-schema.js';
import { httpStatus } from './http-status.js';
import { imports, namespaceImport } from './imports.js';
import { jestMapper } from './jest-mapper.js';
import { legacyAuthServer } from './legacy-auth-server.js';
import { legacySse } from './legacy-sse.js';
import { libraryPeer } from './library-peer.js';
import { listBehaviour } from './list-behaviour.js';
import { localErrors } from './local-errors.js';
import { looseOptions } from './loose-options.js';
import { moduleMock } from './module-mock.js';
import { nodeVersion } from './node-version.js';
import { oauthCallbackIss } from './oauth-callback-iss.js';
import { oauthDiscoveryState } from './oauth-discovery-state.js';
import { oauthErrors } from './oauth-errors.js';
import { oauthFlow } from './oauth-flow.js';
import { oauthIssuerBinding } from './oauth-issuer-binding.js';
import { originValidation } from './origin-validation.js';
import { overrides } from './overrides.js';
import { privateMembers } from './private-members.js';
import { rawShapes } from './raw-shapes.js';
import { register } from './register.js';
import { relayedError } from './relayed-error.js';
import { removedExport } from './removed-export.js';
import { removedTypes } from './removed-types.js';
import { requestInfo } from './request-info.js';
import { requestSchema } from './request-schema.js';
import { resultTypes } from './result-types.js';
import { schemaDialect } from './schema-dialect.js';
import { tasksRemoved } from './tasks-removed.js';
import { typeArguments } from './type-arguments.js';
import { unknownTool } from './unknown-tool.js';
import { unseenRegistration } from './unseen-registration.js';
import { v1Boundary } from './v1-boundary.js';
import { websocketRemoved } from './websocket-removed.js';
import { wireShape } from './wire-shape.js';
import { zod3Schema } from './zod-3-schema.js';
import { zodApi } from './zod-api.js';
import { zodBehaviour } from './zod-behaviour.js';
import { zodDefaults } from './zod-defaults.js';
import { zodErrors } from './zod-errors.js';
import { zodInternals, zodUnrepresentable } from './zod-internals.js';
import { zodKept } from './zod-kept.js';
import { zodTypes } from './zod-types.js';
import { zodVersion } from './zod-version.js';

export const unreadable = unreadableRule('mcp-v2');

/** Rules that keep files on v1. They run first, and the others pass over the files that they hold. */
const holding: readonly Rule[] = [tasksRemoved, websocketRemoved, v1Boundary, extApps];

/** Hazards that outlive the migration. They also run on code that is already on v2. */
export const lastingRules: readonly Rule[] = [
  zod3Schema,
  oauthIssuerBinding,
  oauthDiscoveryState,
  oauthCallbackIss,
  extAppsInboundDrop,
];

/** `imports` settles local names, which the rules after it write into new code. Their order is free. */
export const rules: readonly Rule[] = [
  ...holding,
  unreadable,
  imports,
  namespaceImport,
  zodVersion,

  // Registration and requests
  register,
  unseenRegistration,
  handlerSchema,
  callToolSchema,
  requestSchema,
  capabilities,
  overrides,
  privateMembers,
  handlerContext,
  requestInfo,
  contextEscapes,

  // Types
  resultTypes,
  looseOptions,
  removedTypes,
  typeArguments,

  // zod
  rawShapes,
  zodTypes,
  completable,
  zodKept,
  zodApi,
  zodDefaults,
  zodBehaviour,
  zodErrors,
  zodInternals,
  zodUnrepresentable,

  // Errors
  localErrors,
  errorGuard,
  httpStatus,
  errorDuckTyping,
  relayedError,

  // OAuth and ext-apps
  oauthErrors,
  legacyAuthServer,
  legacySse,
  oauthFlow,
  oauthIssuerBinding,
  oauthDiscoveryState,
  oauthCallbackIss,
  extAppsInboundDrop,

  // Behaviour
  unknownTool,
  listBehaviour,
  wireShape,
  schemaDialect,
  originValidation,
  authorizationHeader,
  abort,
  deprecated,

  // Tests
  fakeServer,
  fakeConfig,
  fakeHandlers,
  fakeClient,
  fakeContext,
  jestMapper,
  // After every rule that can leave an import unused.
  moduleMock,

  // The package
  nodeVersion,
  libraryPeer,

  // Last, as it reports the imports whose uses no rule has rewritten.
  removedExport,
];
