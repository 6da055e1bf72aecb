// Runs in the browser: streams a text through one of three renderers, one flush a frame.
import '@angular/localize/init';
import { loadExtra } from '../../src/app/markdown/extras';
import { parser } from '../../src/app/markdown/parser';
import { StreamingRenderer } from '../../src/app/markdown/streaming-renderer';

async function stream(
  kind: 'plain' | 'streaming' | 'everything',
  text: string,
  step: number,
): Promise<void> {
  const host = document.createElement('hf-markdown');
  document.body.replaceChildren(host);
  const renderer = new StreamingRenderer(host);
  if (kind === 'plain') host.style.whiteSpace = 'pre-wrap';
  for (let at = 0; at < text.length; at += step) {
    if (kind === 'plain') host.append(text.slice(at, at + step));
    else if (kind === 'streaming') renderer.stream(text.slice(0, at + step));
    else host.innerHTML = parser.render(text.slice(0, at + step), { missing: new Set() });
    scrollTo(0, document.body.scrollHeight);
    await new Promise(requestAnimationFrame);
  }
  if (kind === 'streaming') renderer.finish(text).forEach((step) => step());
  await new Promise(requestAnimationFrame);
}

Object.assign(window, { stream, ready: loadExtra('code') });
