/** One thing in the conversation that an agent sent to its model. */
export type Entry =
  | { readonly kind: 'user' | 'assistant' | 'result'; readonly text: string }
  | { readonly kind: 'image' | 'call' };

/** A call of one of the agent's tools. Text as input is for a free-form tool, such as a patch. */
export interface ToolCall {
  readonly name: string;
  readonly input: object | string;
  readonly namespace?: string;
}

/** Writes one streamed reply: any text, then at most one call. */
export interface ReplyWriter {
  say(text: string): void;
  end(call?: ToolCall): void;
}

/** Sends one server-sent event. */
export type Send = (data: object | string, event?: string) => void;

/** One model API. Its bodies are untyped here, since the real agents are what checks them. */
export interface Dialect {
  readonly path: RegExp;
  history(body: any): Entry[];
  /** The names of the tools that the request offers. */
  tools(body: any): string[];
  reply(send: Send, body: any): ReplyWriter;
}

/** What every reply claims to have used, so that agents have something to report. */
export const TOKENS = { input: 1200, output: 34 };

export const newId = (prefix: string): string =>
  `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;

/** Content as a list of blocks, where an API also allows bare text. */
export const blocksOf = (content: any): any[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

export const textOf = (content: any): string =>
  blocksOf(content)
    .map(({ text }) => text ?? '')
    .join('\n');
