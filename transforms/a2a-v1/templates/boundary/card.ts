import type { LegacyRestTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';

export interface AgentCard {
  name: string;
  description: string;
  version: string;
  protocolVersion: string;
  url: string;
  capabilities: AgentCapabilities;
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: AgentSkill[];
  preferredTransport?: string;
  additionalInterfaces?: AgentInterface[];
  provider?: AgentProvider;
  documentationUrl?: string;
  iconUrl?: string;
  security?: Record<string, string[]>[];
  securitySchemes?: Record<string, SecurityScheme>;
  signatures?: AgentCardSignature[];
  supportsAuthenticatedExtendedCard?: boolean;
}

export interface AgentCapabilities {
  streaming?: boolean;
  pushNotifications?: boolean;
  stateTransitionHistory?: boolean;
  extensions?: AgentExtension[];
}

export interface AgentExtension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: Record<string, unknown>;
}

export interface AgentSkill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
  security?: Record<string, string[]>[];
}

export interface AgentInterface {
  transport: string;
  url: string;
}

export interface AgentProvider {
  organization: string;
  url: string;
}

export type TransportProtocol = 'JSONRPC' | 'GRPC' | 'HTTP+JSON';

/** The SDK still has the 0.3 card, though under no name. */
type SdkCard = Awaited<ReturnType<LegacyRestTransportHandler['getAuthenticatedExtendedAgentCard']>>;

export type AgentCardSignature = NonNullable<SdkCard['signatures']>[number];
export type SecurityScheme = NonNullable<SdkCard['securitySchemes']>[string];
export type SecuritySchemeBase = Pick<SecurityScheme, 'description'>;
export type APIKeySecurityScheme = Extract<SecurityScheme, { type: 'apiKey' }>;
export type HTTPAuthSecurityScheme = Extract<SecurityScheme, { type: 'http' }>;
export type OAuth2SecurityScheme = Extract<SecurityScheme, { type: 'oauth2' }>;
export type OpenIdConnectSecurityScheme = Extract<SecurityScheme, { type: 'openIdConnect' }>;
export type MutualTLSSecurityScheme = Extract<SecurityScheme, { type: 'mutualTLS' }>;
export type OAuthFlows = OAuth2SecurityScheme['flows'];
export type AuthorizationCodeOAuthFlow = NonNullable<OAuthFlows['authorizationCode']>;
export type ClientCredentialsOAuthFlow = NonNullable<OAuthFlows['clientCredentials']>;
export type ImplicitOAuthFlow = NonNullable<OAuthFlows['implicit']>;
export type PasswordOAuthFlow = NonNullable<OAuthFlows['password']>;
export type MySchema = Record<string, unknown>;
