import {
  blocksOf,
  newId,
  textOf,
  TOKENS,
  type Dialect,
  type Entry,
  type ToolCall,
} from './dialect.ts';

function entriesOf({ type = 'message', role, content, output }: any): Entry[] {
  if (type.endsWith('_call')) return [{ kind: 'call' }];
  if (type.endsWith('_call_output')) return [{ kind: 'result', text: textOf(output) }];
  if (role !== 'user' && role !== 'assistant') return [];
  return blocksOf(content).map((block) =>
    block.type === 'input_image' ? { kind: 'image' } : { kind: role, text: block.text ?? '' },
  );
}

function itemOf({ name, namespace, input }: ToolCall): object {
  const call = { id: newId('fc'), call_id: newId('call'), name, namespace };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', input }
    : { ...call, type: 'function_call', arguments: JSON.stringify(input) };
}

/** OpenAI's Responses API, which Codex speaks. */
export const responses: Dialect = {
  path: /\/v1\/responses$/,
  history: ({ input }) => input.flatMap(entriesOf),
  // For its newer models, Codex lists the tools in an item of the input.
  tools: (body) =>
    [body, ...body.input].flatMap(({ tools }) => tools ?? []).map(({ name, type }) => name ?? type),
  reply(send) {
    const emit = (type: string, data: object) => send({ type, ...data }, type);
    const id = newId('resp');
    const message = { type: 'message', id: newId('msg'), role: 'assistant' };
    emit('response.created', { response: { id } });
    let said = '';
    return {
      say(delta) {
        if (!said) emit('response.output_item.added', { item: { ...message, content: [] } });
        said += delta;
        emit('response.output_text.delta', { item_id: message.id, delta });
      },
      end(call) {
        const content = [{ type: 'output_text', text: said }];
        if (said) emit('response.output_item.done', { item: { ...message, content } });
        if (call) emit('response.output_item.done', { item: itemOf(call) });
        const usage = {
          input_tokens: TOKENS.input,
          output_tokens: TOKENS.output,
          total_tokens: TOKENS.input + TOKENS.output,
        };
        emit('response.completed', { response: { id, usage } });
      },
    };
  },
};
