/** An optional renderer, which is loaded when a reply first needs it. */
export type Extra = 'code' | 'maths';

interface Renderers {
  /** Returns highlighted HTML, or undefined for an unknown language. */
  code?: (code: string, language: string) => string | undefined;
  /** Throws on bad TeX. */
  maths?: (tex: string, display: boolean) => string;
}

/** Models write `%` and `$5` literally, but TeX would start a comment or end the formula there. */
const MEANT_LITERALLY = /(?<!\\)(?:%|\$(?=\d))/g;

/** The renderers that have been loaded so far. */
export const renderers: Renderers = {};

export async function loadExtra(extra: Extra): Promise<void> {
  if (extra === 'code') {
    const { highlighter } = await import('./highlighter');
    renderers.code = await highlighter;
  } else {
    const { default: temml } = await import('temml');
    renderers.maths = (tex, displayMode) =>
      temml.renderToString(tex.replace(MEANT_LITERALLY, '\\$&'), {
        displayMode,
        throwOnError: true,
        maxSize: [20, 200],
      });
  }
}
