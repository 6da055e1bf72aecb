/** A longer formula stays text, which also bounds the search for its end. */
const LONGEST_TEX = 2000;

const DELIMITED =
  /^(?:\$\$((?:\\[^]|[^$\\])+)\$\$|\\\[([^]+?)\\\]|\\\(([^]+?)\\\)|\$((?:\\.|[^$\\\n])+)\$)/;

const COMMAND = /\\[A-Za-z]+/g;
const TEXT_GROUP = /\\(?:text[a-z]*|math[a-z]+|operatorname|mbox|begin|end)\s*\{[^{}]*\}/g;
const FUNCTION = /\b(?:(?:arc)?(?:sin|cos|tan)|log|ln|lg|exp|max|min|mod|gcd|lim|det|d[a-z])\b/g;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}，。；：、（）]/u;

/** Matches clear signs of maths: a power, an index, `f(x)`, or a sum or comparison of short terms. */
const NOTATION =
  /[\w)|}]\^|[_^]\{|\b[A-Za-z](?:_\w\b|'*\()|(?:\b[A-Za-z]{1,2}|\d[a-z]|[)|])\s*[=<>+]\s*[-\w(\\]|\w = \w|\d=\d/;

/** TeX with its delimiters, as found in a text. */
export interface Formula {
  readonly source: string;
  readonly tex: string;
  readonly display: boolean;
}

/**
 * The formula that starts at a place in a text, if one does. Dollar signs are mostly prices and
 * variables, and `\[` is also an escaped bracket, so whatever is doubtful stays text.
 */
export function formulaAt(text: string, start: number, end = text.length): Formula | undefined {
  const match = DELIMITED.exec(text.slice(start, Math.min(end, start + LONGEST_TEX)));
  if (!match) return undefined;
  const [source, doubled, bracketed, parenthesised, single] = match;
  const tex = doubled ?? bracketed ?? parenthesised ?? single ?? '';
  if (!tex.trim() || isProse(tex)) return undefined;
  const before = text[start - 1] ?? '';
  const after = text.slice(start + source.length, start + source.length + 3);
  const display = Boolean(doubled ?? bracketed);
  const isMaths = source.startsWith('$')
    ? isMathsInDollars(tex, display, before, after)
    : isMathsInBrackets(tex, display, before);
  return isMaths ? { source, tex, display } : undefined;
}

function isMathsInDollars(tex: string, display: boolean, before: string, after: string): boolean {
  if (before === '$' || after.startsWith('$')) return false;
  const inWord = /[A-Za-z\d]/.test(before) || /^(?!th\b)(?:[A-Za-z\d{]|\([a-z(])/.test(after);
  const spaceOnOneSide = /^\s/.test(tex) !== /\s$/.test(tex);
  // `$a/$b` and `$5 or $6` look like this. Only clear TeX counts, as in `H$_2$O` or `5$\times$3`.
  if (!display && (inWord || spaceOnOneSide)) return /^(?:\s*\\[A-Za-z]|[_^][\d{])/.test(tex);
  if (hasCommand(tex)) return true;
  return isExpression(tex, display) && ((!inWord && tex === tex.trim()) || hasNotation(tex));
}

function isMathsInBrackets(tex: string, display: boolean, before: string): boolean {
  if (hasCommand(tex)) return true;
  // Escaped brackets seldom have spaces inside them, except around a word, as in `\[ OK \]`.
  if (tex !== tex.trim()) return !display || !/^[A-Za-z]{2,}$/.test(tex.trim());
  // Straight after a word it is an escaped bracket, as in `items\[i+1\]` and `file\(1\)`.
  if (/[A-Za-z\d]/.test(before)) return false;
  return isExpression(tex, display) && (!display || hasNotation(tex));
}

/** Whether the text holds words or code, which rendering as maths would garble. */
export function isProse(tex: string): boolean {
  const bare = tex.replace(TEXT_GROUP, '#').replace(COMMAND, '#').replace(FUNCTION, '#');
  if (/`|\*\*|:\/\//.test(bare)) return true;
  if (hasCommand(tex)) return /(?:[A-Za-z]{3} +[A-Za-z]+ +[A-Za-z]{3})/.test(bare);
  return /[A-Za-z]{3} +[A-Za-z]{2}|[A-Za-z]{2} +[A-Za-z]{3}/.test(bare);
}

/** Whether the text has a TeX command. The backslash in `$HOME\bin;$PATH` does not start one. */
function hasCommand(tex: string): boolean {
  return /\\[A-Za-z]/.test(tex) && !/^(?:[A-Z_]{4,}|env:\w+)\\/.test(tex);
}

function hasNotation(tex: string): boolean {
  return NOTATION.test(tex) || /^ [A-Za-z] $/.test(tex);
}

/** Whether TeX with no command in it reads as one expression, and not as a piece of a line of code. */
function isExpression(tex: string, endsSentence: boolean): boolean {
  const bare = (endsSentence ? tex.replace(/[.,]\s*$/, '') : tex)
    .trim()
    .replace(FUNCTION, 'f')
    .replace(/\\[$%{},;| ]/g, '0');
  if (/^[-+=<>]$/.test(bare)) return true;
  const unbraced = bare.replace(/[_^]\{[^{}]*\}/g, '0');
  if (CJK.test(unbraced) || /["#@\\]|<-|->/.test(unbraced)) return false;
  // Text between two variables or prices tends to have a dangling operator or bracket.
  if (/^[/.,:;)\]*?=]|(?<![\^.])[-+*/=<>.,:;_^&]$/.test(bare)) return false;
  if (!/[\p{L}\d]|^[^\0-~]$/u.test(bare)) return false;
  if (bare.split(/[([{]/).length !== bare.split(/[)\]}]/).length) return false;
  if (/[A-Za-z]{2} +\w|\w +[A-Za-z]{2}/.test(unbraced)) return false;
  // A long word counts only beside notation, or when it names a figure's corners, as `ABCD` does.
  const words = unbraced.match(/[A-Za-z]{4,}/g) ?? [];
  return NOTATION.test(bare) || words.every((word) => 'ABCDEFGH'.includes(word));
}
