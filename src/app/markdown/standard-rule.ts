import MarkdownIt, { type StateBlock } from 'markdown-it';

export type BlockRule = (state: StateBlock, start: number, end: number, silent: boolean) => boolean;

/** One of markdown-it's own block rules, for a rule of ours to build on. */
export function standardRule(name: string): BlockRule {
  const { ruler } = new MarkdownIt().block;
  ruler.enableOnly(name);
  return ruler.getRules('')[0] as BlockRule;
}
