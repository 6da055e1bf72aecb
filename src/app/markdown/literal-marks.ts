import type { MarkdownIt, StateInline } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';

/** How many characters on each side of a mark are read to decide what it means. */
const CONTEXT_CHARS = 100;

const DOUBLE_UNDERSCORED =
  /^__(?:\w+__(?:\(|\/|\.\w| ==?)|(?:init|main|name|file|all|str|repr|dict|call|class|proto|pycache|tests|future|version|[A-Z_]+)__)/;

/** The start of a Windows path, up to one of its backslashes. */
const WINDOWS_PATH = /(?:\b[A-Za-z]:|%\w+%|\\\\[\w.$-]+)(?:\\[^\\\s]+(?: [A-Z(][^\\\s]*)*)*$/;

/** Keeps `*`, `_` and `\` literal where they belong to a name, a sum or a path. */
export function parseLiteralMarks(md: MarkdownIt): void {
  md.use(cjkFriendly);
  md.inline.ruler.before('escape', 'path_backslash', pathBackslash);
  md.inline.State = class extends md.inline.State {
    override scanDelims(start: number, inWord: boolean): ReturnType<StateInline['scanDelims']> {
      const run = super.scanDelims(start, inWord);
      const before = this.src.slice(Math.max(0, start - CONTEXT_CHARS), start);
      const mark = this.src.slice(start, start + run.length);
      const after = this.src.slice(start + run.length, start + CONTEXT_CHARS);
      if (isPattern(before, mark, after)) return { ...run, can_open: false, can_close: false };
      return {
        ...run,
        can_open: run.can_open && !isInCode(before, mark, after),
        // Models write `**Note:**text` and `**Note: **text`, which CommonMark leaves open.
        can_close: run.can_close || (mark === '**' && /\*\*[^*\s][^*\n]*[:：] ?$/.test(before)),
      };
    }
  };
}

/** Whether the mark belongs to a pattern, as in `*.ts`, `$_` and `Vec<_>`. */
function isPattern(before: string, mark: string, after: string): boolean {
  if (mark === '_') return /[$<]$/.test(before);
  if (mark === '*') return /^\.[a-z{*]/.test(after);
  return mark === '**' && before.endsWith('/') && after.startsWith('/');
}

/** Whether the mark belongs to code, as in `__init__.py`, `2*x`, `x**2` and `dist/*,`. */
function isInCode(before: string, mark: string, after: string): boolean {
  if (mark === '__') return /\w[./]$/.test(before) || DOUBLE_UNDERSCORED.test(mark + after);
  if (!mark.startsWith('*')) return false;
  if (before.endsWith('/') && /^[,;)"'/]/.test(after)) return true;
  if (!/[A-Za-z\d)\]]$/.test(before)) return false;
  return mark === '*' ? /^[A-Za-z\d(]/.test(after) : mark === '**' && /^[\d(]/.test(after);
}

/** The backslashes in `C:\Users\me\.ssh` and `\\server\share` escape nothing. */
function pathBackslash(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  if (src[pos] !== '\\') return false;
  const before = src.slice(Math.max(0, pos - CONTEXT_CHARS), pos);
  const rest = src.slice(pos, Math.min(state.posMax, pos + CONTEXT_CHARS));
  const share = /(?:^|[\s("])$/.test(before) && /^\\\\[\w.$-]+\\\w/.test(rest);
  if (!share && !(/^\\[^\\\n]/.test(rest) && WINDOWS_PATH.test(before))) return false;
  const kept = share ? '\\\\' : '\\';
  if (!silent) state.pending += kept;
  state.pos += kept.length;
  return true;
}
