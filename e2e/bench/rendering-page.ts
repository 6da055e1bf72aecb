// Runs in the browser: streams a text through one of the renderers, one flush a frame.
import '@angular/localize/init';
import * as peer from 'streaming-markdown';
import { loadExtra } from '../../src/app/markdown/extras';
import { parser } from '../../src/app/markdown/parser';
import { StreamingRenderer } from '../../src/app/markdown/streaming-renderer';

interface Renderer {
  flush(piece: string, soFar: string): unknown;
  finish?(text: string): unknown;
}

const RENDERERS = {
  plain(host: HTMLElement): Renderer {
    host.style.whiteSpace = 'pre-wrap';
    // A single block would be laid out anew on every frame, which would flatter the others.
    return {
      flush: (piece) => (host.appendChild(document.createElement('div')).textContent = piece),
    };
  },
  ours(host: HTMLElement): Renderer {
    const renderer = new StreamingRenderer(host);
    return {
      flush: (_, soFar) => renderer.stream(soFar),
      finish: (text) => renderer.finish(text).forEach((step) => step()),
    };
  },
  peer(host: HTMLElement): Renderer {
    const state = peer.parser(peer.default_renderer(host));
    return {
      flush: (piece) => peer.parser_write(state, piece),
      finish: () => peer.parser_end(state),
    };
  },
  everything: (host: HTMLElement): Renderer => ({
    flush: (_, soFar) => (host.innerHTML = parser.render(soFar, { missing: new Set() })),
  }),
};

async function stream(kind: keyof typeof RENDERERS, text: string, step: number): Promise<void> {
  const host = document.createElement('hf-markdown');
  document.body.replaceChildren(host);
  const renderer = RENDERERS[kind](host);
  for (let at = 0; at < text.length; at += step) {
    renderer.flush(text.slice(at, at + step), text.slice(0, at + step));
    scrollTo(0, document.body.scrollHeight);
    await new Promise(requestAnimationFrame);
  }
  renderer.finish?.(text);
  await new Promise(requestAnimationFrame);
}

Object.assign(window, { stream, ready: loadExtra('code') });
