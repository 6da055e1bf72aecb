import type { Token } from 'markdown-it';
import { parser } from './parser';

const MARKS: Record<string, (token: Token) => string> = {
  maths: ({ content }) => `⟦${content.trim()}⟧`,
  code_inline: ({ content }) => `<code>${content}</code>`,
  fence: ({ content }) => `<pre>${content}</pre>`,
  image: (token) => `<img ${token.attrGet('src')}>`,
  softbreak: () => '\n',
  hardbreak: () => '⏎',
  task_mark: ({ markup }) => (markup === ' ' ? '☐' : '☑'),
};

/** What the parser made of a text, in short. Paragraphs and the frames of tables are left out. */
function outline(text: string): string {
  const short = (token: Token): string => {
    if (token.type in MARKS) return MARKS[token.type](token);
    if (token.children) return token.children.map(short).join('');
    if (!token.tag) return token.content;
    if (/^(p|table|thead|tbody|tr)$/.test(token.tag)) return '';
    if (/^t[dh]$/.test(token.tag)) return token.nesting > 0 ? '' : '¦';
    const href = token.tag === 'a' && token.attrGet('href');
    return `<${token.nesting < 0 ? '/' : ''}${token.tag}${href ? ` ${href}` : ''}>`;
  };
  return parser.parse(text, {}).map(short).join('');
}

const each = (cases: string) => cases.trim().split(/\n\s*/);

/**
 * Each line is a text, an arrow and its outline, or else a text that stays as it is.
 * `´` stands for a backtick and `↵` for a line feed, and `‸` only parts a dollar from a brace.
 */
function cases({ raw }: TemplateStringsArray): void {
  for (const line of each(raw[0])) {
    const written = line.replaceAll('´', '`').replaceAll('↵', '\n').replaceAll('‸', '');
    const [text, shown = text] = written.split(' → ');
    expect(outline(text)).toBe(shown);
  }
}

describe('dollar signs and brackets', () => {
  it('stay text in prices', () => cases`
    From $5 to $10, or $5-$10, $5/$10, $1,000.50+$3
    $5 (US$) or $10 (CA$)
    5$/month or 50$/year
    US$5, HK$40 and R$ 30 or 10 $ + 5 $ = 15 $
    $5 or 10$, and $20/month or 200$.
    $/PR is down but $/session is up
    价格是$5，会员价是4$。原价$100现价$80
    Rated $, $$ or $$$, from $$ to $$$$, $$-$$$, ($$) and ($$)
    Cheap is $$ and dear is $$.
    $5 per month; set ´$PLAN´ → $5 per month; set <code>$PLAN</code>
    **$5** or **6$** → <strong>$5</strong> or <strong>6$</strong>
    [$5](https://a.io/) or 6$ → <a https://a.io/>$5</a> or 6$
  `);

  it('stay text in code that has no backticks', () => cases`
    $HOME/$USER and $PATH:$HOME/bin and $A$B and $a.$b
    $(cmd)$(other) and $(pwd)/$(date) and $((1+2))$((3))
    $‸{x}$‸{y} and $‸{a}_$‸{b} and $x$‸{y} and $dir/$‸{file}
    $1 and $2, $1$2, $@ or $*, $?,$!,$#,$$
    echo $$ and kill $$
    $this->$name, $a=$b, $_GET[$k], $$var and $$other, ($_, $_)
    $('#a').find($('.b')) or $.get($.url) and $$('p') or $$('a')
    mail -s "$SUBJECT" "$@"
    $HOME\bin;$PATH and $env:TEMP\$name → $HOME\bin;$PATH and $env:TEMP$name
    data$x <- log(data$y) and =$A$1+$B$2 and A$1:B$2
    $PROJECT_DIR$/src and $body$ and users$ or posts$
    $ npm test $ ls
    ^a$|^b$ and s/$/x$/
    AS $$ BEGIN RETURN 1; END; $$ LANGUAGE sql
    $$↵BEGIN RETURN one; END;↵$$
    $2b$10$abc and $6$salt$hash
  `);

  it('stay text as escaped brackets', () => cases`
    see \[1\], \[2, 3\], \[4-6\] and \[^7\] → see [1], [2, 3], [4-6] and [^7]
    \[1\] \[ OK \] → [1] [ OK ]
    \[x\] \[ \] \[TODO\] \[Smith et al., 2020\] \[注1\] → [x] [ ] [TODO] [Smith et al., 2020] [注1]
    a\[i+1\] \[a-z\] \[key=value\] \[my\_file\] \[C++\] → a[i+1] [a-z] [key=value] [my_file] [C++]
    \(optional\) \(see above\) file\(1\).txt \(.+\) \(可选\) → (optional) (see above) file(1).txt (.+) (可选)
  `);

  it('are maths as models write it', () => {
    const formulas = each(String.raw`
      x^2
      n
      10
      -1
      O(n \log n)
      O(n log n)
      f'(x)
      n!
      [0, 1)
      (a, b)
      |x|
      a_i
      x_{max}
      x_1, x_2, ..., x_n
      ABC
      ABCD
      PV = nRT
      2x + 3y = 7
      P(A|B)
      Na^+
      A^*
      \{1, 2\}
      \$10
      50\%
      \alpha
      \int f(x) dx
      \text{the cost of it} = 5
      v_{初} = 0
      面积 = \pi r^2
      speed = distance / time
    `);
    for (const tex of formulas) {
      for (const written of [`$${tex}$`, `\\(${tex}\\)`, `\\( ${tex} \\)`, `$$${tex}$$`]) {
        expect(outline(`So ${written}, then`)).toBe(`So ⟦${tex}⟧, then`);
        expect(outline(`设${written}为`)).toBe(`设⟦${tex}⟧为`);
      }
    }
  });

  it('are maths among words, and on lines of their own', () => cases`
      $5 for $n$ items, $6 for $m$ → $5 for ⟦n⟧ items, $6 for ⟦m⟧
      the $n$th, $k$-means, H$_2$O, 5$\times$3 $\mu$m → the ⟦n⟧th, ⟦k⟧-means, H⟦_2⟧O, 5⟦\times⟧3 ⟦\mu⟧m
      $ x $ and $ a^2 + b $ and $ f(x) = 1 $ and $<$ → ⟦x⟧ and ⟦a^2 + b⟧ and ⟦f(x) = 1⟧ and ⟦<⟧
      \(x\)s, \[1+1=2\] and $$E=mc^2$$so → ⟦x⟧s, ⟦1+1=2⟧ and ⟦E=mc^2⟧so
      **$x$** ($y$) → <strong>⟦x⟧</strong> (⟦y⟧)
      so \[x^2\] and \[ a + b \] and \[E = mc^2.\] → so ⟦x^2⟧ and ⟦a + b⟧ and ⟦E = mc^2.⟧
      $$ x = \$5, $$ → ⟦x = \$5,⟧
      $$↵a↵=↵b↵$$ → ⟦a↵=↵b⟧
      \[↵42↵\] → ⟦42⟧
      So↵$$\begin{aligned} a↵- b↵\end{aligned}$$ → So⟦\begin{aligned} a↵- b↵\end{aligned}⟧
      So↵\begin{align}↵a \\↵\end{align} → So⟦\begin{align}↵a \\↵\end{align}⟧
  `);
});

describe('markdown as models write it', () => {
  it('has emphasis beside Chinese, Japanese and Korean, and after a colon', () => cases`
    **重要：**请先备份 → <strong>重要：</strong>请先备份
    这是**“重点”**内容，*注意。*好 → 这是<strong>“重点”</strong>内容，<em>注意。</em>好
    使用**´npm´**安装~~（旧）~~的 → 使用<strong><code>npm</code></strong>安装<s>（旧）</s>的
    これは**「重要」**です → これは<strong>「重要」</strong>です
    **스크립트(script)**는 → <strong>스크립트(script)</strong>는
    **50%**的 **注意:**API → <strong>50%</strong>的 <strong>注意:</strong>API
    **Note:**text and **Tip: **more → <strong>Note:</strong>text and <strong>Tip: </strong>more
    **A** is: **B**, **S**ingle, __bold__, _it_ → <strong>A</strong> is: <strong>B</strong>, <strong>S</strong>ingle, <strong>bold</strong>, <em>it</em>
  `);

  it('keeps the marks in names, sums, patterns, ranges and paths', () => cases`
    __init__.py, pkg/__about__.py, obj.__len__(), __name__ == "__main__", __LINE__
    2*3*4 and a*x + b*y and (a)*(b)*(c) and x**2 + y**2
    src/**/*.ts and test/**/*.js, (dist/*, out/*), 匹配*.ts和*.js
    Vec<_>, Vec<_>
    5~10 or 20~30, ~/a and ~/b, ~5 ms, 3~5天或7~9天
    C:\Users\me\.ssh\_old, %APPDATA%\.cache, C:\Program Files\.x and \\server\share
    C:\\Users and \*this\* → C:\Users and *this*
  `);

  it('shows the label of a link or an image that leads nowhere on the web', () => {
    const targets = each(String.raw`
      src/cart.js:12
      cart.js
      Makefile
      file:///home/me/cart.js#L12
      /Users/me/My Project (old)/cart.js:12:3
      <My Project/cart.js>
      my notes.md
      C:\Users\me\.app\cart.js
      app/(shop)/[id]/page.tsx
      #L12
      ./cart.js "The cart"
      vscode://file/a/cart.js:1
      sandbox:/mnt/data/cart.js
      javascript:alert(1)
      JaVaScRiPt:alert("a b")
      data:text/html;base64,AAAA
      //example.com/a
    `);
    for (const target of [...targets, '']) {
      expect(outline(`见[cart.js](${target})。`)).toBe('见<span>cart.js</span>。');
      expect(outline(`![a *cart*](${target})`)).toBe('<span>a <em>cart</em></span>');
    }
  });

  it('tells such links from those that lead to the web', () => cases`
      [´a.ts´](a.ts)[b](b.ts) ![](out/plot.png) → <span><code>a.ts</code></span><span>b</span> <span>out/plot.png</span>
      [a][1]↵↵[1]: src/a.ts → <span>a</span>
      [![build](badge.svg)](https://a.io/) → <a https://a.io/><span>build</span></a>
      [a](https://a.io/b c.pdf) [b](www.a.io) → <a https://a.io/b%20c.pdf>a</a> <a https://www.a.io>b</a>
      [a](https://a.io/ "A title") ![b](https://a.io/b.png) → <a https://a.io/>a</a> <img https://a.io/b.png>
  `);

  it('keeps brackets that are no link, and sources that nothing cites', () => cases`
    handlers[name](event), m[0][1](x/2), [&](int x), [](auto) and [1](see above)
    [INFO]: started
    <std::vector> and <T>
    Sources:↵↵[1]: https://a.io/ → Sources:[1]: <a https://a.io/>https://a.io/</a>
  `);

  it('ends a bare address where the sentence goes on, and links no file name', () => cases`
    见https://a.io/b，然后 → 见<a https://a.io/b>https://a.io/b</a>，然后
    （https://a.io/b?c=1）。 → （<a https://a.io/b?c=1>https://a.io/b?c=1</a>）。
    打开http://localhost:3000查看 → 打开<a http://localhost:3000>http://localhost:3000</a>查看
    https://a.io에서 → <a https://a.io>https://a.io</a>에서
    https://a.io/wiki/中文。 → <a https://a.io/wiki/%E4%B8%AD%E6%96%87>https://a.io/wiki/中文</a>。
    **https://a.io/b**: it → <strong><a https://a.io/b>https://a.io/b</a></strong>: it
    https://a.io/b، ثم → <a https://a.io/b>https://a.io/b</a>، ثم
    main.py, README.md, run.sh, //todo.md, react@18.2.0, icon@2x.png, git@github.com:a/b.git
    ask me@example.com. → ask <a mailto:me@example.com>me@example.com</a>.
  `);

  it('loses nothing in a table', () => cases`
    a|b↵-|-↵1<br>2<BR/>**3<br />4**|´<br>´ → a¦b¦1⏎2⏎<strong>3⏎4</strong>¦<code><br></code>¦
    a|b↵-|-↵´x | y´|´p \| q´ → a¦b¦<code>x | y</code>¦<code>p | q</code>¦
    |$|x|$|b|↵|-|-|↵|$5|$6|↵| 5$ | 6$ | → ⟦|x|⟧¦b¦$5¦$6¦5$¦6$¦
    | a | b |↵|-|-|↵| 1 | string | null | → a¦b¦1¦string | null¦
    Outside a table, <br> and <b>tags</b> are text
  `);

  it('has task lists, alerts, rules under paragraphs, and fences within fences', () => cases`
    - [ ] **a**↵- [X] b → <ul><li>☐<strong>a</strong></li><li>☑b</li></ul>
    > [!NOTE]↵> Mind it → <blockquote><strong>NOTE</strong>↵Mind it</blockquote>
    one↵two↵--- → one↵two<hr>
    Title↵--- → <h2>Title</h2>
    ´´´markdown↵# A↵´´´sh↵ls↵´´´↵end↵´´´↵after → <pre># A↵´´´sh↵ls↵´´´↵end↵</pre>after
    ´´´´md↵´´´sh↵´´´´↵after → <pre>´´´sh↵</pre>after
  `);
});

describe('very deep nesting', () => {
  it('loses no text', () => {
    const list = Array.from({ length: 80 }, (_, at) => `${'  '.repeat(at)}- item${at}`).join('\n');
    expect(outline(list).match(/item\d+/g)).toHaveSize(80);
    expect(outline(`${'> '.repeat(300)}deep`)).toContain('deep');
  });
});
