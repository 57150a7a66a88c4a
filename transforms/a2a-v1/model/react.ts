/**
 * As much of React's types as it takes to follow a value through props, state and context. The checker reads no
 * package but the SDK, and without these all of a chat interface would be `any` to it.
 */
export const REACT_TYPES = `
declare module 'react' {
  export = React;
}

declare namespace React {
  type FC<Props = {}> = (props: Props) => unknown;
  type FunctionComponent<Props = {}> = FC<Props>;
  type PropsWithChildren<Props = {}> = Props & { children?: unknown };
  type SetStateAction<State> = State | ((previous: State) => State);
  type Dispatch<Action> = (action: Action) => void;
  interface Context<Value> { Provider: FC<{ value: Value }> }
  function useState<State>(first: State | (() => State)): [State, Dispatch<SetStateAction<State>>];
  function useState<State = undefined>(): [State | undefined, Dispatch<SetStateAction<State | undefined>>];
  function useReducer<State, Action>(reduce: (state: State, action: Action) => State, first: State): [State, Dispatch<Action>];
  function useMemo<Value>(compute: () => Value, inputs?: unknown): Value;
  function useCallback<Callback>(callback: Callback, inputs?: unknown): Callback;
  function useRef<Value>(first: Value): { current: Value };
  function useRef<Value>(first?: Value | null): { current: Value | null };
  function createContext<Value>(fallback: Value): Context<Value>;
  function useContext<Value>(context: Context<Value>): Value;
  function memo<Component>(component: Component, same?: unknown): Component;
  function forwardRef<Ref, Props = {}>(render: (props: Props, ref: Ref) => unknown): FC<Props>;
}
`;
