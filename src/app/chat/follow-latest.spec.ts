import { Component } from '@angular/core';
import { showComponent } from '../../testing/show-component';
import { FollowLatest } from './follow-latest';

@Component({
  imports: [FollowLatest],
  template: `
    <main hfFollowLatest style="height: 100px; overflow: auto">
      <div style="height: 300px"></div>
    </main>
  `,
})
class Chat {}

async function twoFrames(): Promise<void> {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

describe('FollowLatest', () => {
  let scroller: HTMLElement;
  const resize = (px: number) => (scroller.querySelector('div')!.style.height = `${px}px`);

  beforeEach(async () => {
    scroller = (await showComponent(Chat, {})).querySelector('main')!;
    await twoFrames();
    // Leave the frame, so that the scroll event comes before the resize is observed.
    await new Promise((resolve) => setTimeout(resolve));
  });

  it('keeps following when the content shrinks and grows within one frame', async () => {
    resize(50);
    expect(scroller.scrollTop).toBe(0);
    resize(400);
    // A browser may report the scroll before or after the resize. Before is the hard case.
    scroller.dispatchEvent(new Event('scroll'));
    await twoFrames();
    expect(scroller.scrollTop).toBe(300);
  });

  it('stops following when the user scrolls up as the content grows', async () => {
    scroller.dispatchEvent(new WheelEvent('wheel'));
    scroller.scrollTop = 50;
    resize(400);
    await twoFrames();
    expect(scroller.scrollTop).toBe(50);
  });
});
