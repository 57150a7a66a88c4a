/** What a migration asks of a running program, to show that its callers see the same thing before and after. */
export interface WireProbe {
  /** Matches the text of a file that starts such a server. A package with no such file is not run. */
  readonly startsServer: RegExp;
  /** The first words of package scripts that may start such a server, besides `start`, `serve`, `server` and `dev`. */
  readonly scriptNames?: readonly string[];
  /** What the program told the probe, or undefined when it does not speak the protocol. */
  observe(program: RunningProgram, side: 'before' | 'after'): Promise<Observation | undefined>;
}

export interface Observation {
  /**
   * What callers rely on. One that is lost or differs after is a fault. A key is a path joined by ": ", such as
   * "tool add: field a: default"; give "tool add" a fact too, so that its loss is reported once.
   */
  readonly facts: ReadonlyMap<string, string>;
  /** What is wrong in itself, whatever the other side showed. */
  readonly faults: readonly string[];
  /** What went wrong while asking. It is shown only to explain a lost fact. */
  readonly errors?: readonly string[];
  /** For the verdict: "12 tools, 2 prompts". */
  readonly summary: string;
}

/** A program in the sandbox. Every call ends within the check's time limit. */
export interface RunningProgram {
  /** Sends a JSON-RPC request on stdin; resolves with the whole reply, or undefined when none comes. */
  request(method: string, params?: object): Promise<JsonRpcReply | undefined>;
  notify(method: string, params?: object): void;
  /**
   * Sends a request to the port that the program listens on, once it does; undefined when it never does or gives no
   * answer. Of several ports, the first that does not answer 404 is used, or the one that a whole URL names.
   */
  fetch(path: string, init?: RequestInit): Promise<Response | undefined>;
  /** Starts the program afresh, for a second client. */
  restart(): Promise<void>;
}

export interface JsonRpcReply {
  readonly result?: unknown;
  readonly error?: { readonly code: number; readonly message: string };
}

/** What `sdkshift probe` asks of a server that a person names, and the words for its answers. */
export interface ProbeSuite {
  /** `url` is absent on stdio. A string says what a program that does not speak the protocol at all answered. */
  run(program: RunningProgram, url: string | undefined): Promise<ProbeRow[] | string>;
  /** The HTTP header that names a session. Each session is ended afterwards. */
  readonly sessionHeader: string;
  /** Completes "the command that starts …". */
  readonly server: string;
  /** Completes "URL …", given the string from `run`. */
  notAnEndpoint(answer: string): string;
  readonly allPassed: string;
  /** `skipped` is a count with its noun: "14 probes". */
  someSkipped(skipped: string): string;
}

export interface ProbeRow {
  readonly id: string;
  readonly title: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly detail?: string;
}
