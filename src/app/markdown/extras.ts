/** What a reply may need besides markdown. Each is loaded when a reply first needs it. */
export type Extra = 'code' | 'maths';

interface Renderers {
  /** Undefined for a language that it does not know. */
  code?: (code: string, language: string) => string | undefined;
  /** Throws on bad TeX. */
  maths?: (tex: string, display: boolean) => string;
}

/** In TeX these would start a comment or end the formula. Models mean a percentage and a price. */
const MEANT_LITERALLY = /(?<!\\)(?:%|\$(?=\d))/g;

/** Those that have been loaded. */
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
