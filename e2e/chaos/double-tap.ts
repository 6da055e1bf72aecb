import type { Page } from '@playwright/test';
import { setTimeout } from 'node:timers/promises';

/** A second tap that a busy machine delivers later than this would be a new decision. */
const LATEST_MS = 400;

export type Control = 'Send' | 'Stop' | 'Withdraw' | 'Allow' | 'Deny' | 'Run again';

interface Watch {
  readonly control: Control;
  /** The tasks whose controls are left alone. */
  readonly skip: string[];
  readonly latestMs: number;
}

/** Runs in the page. Lets the first click through only if it is on the control, and notes whose control that is. */
function watchClicks({ control, skip, latestMs }: Watch) {
  const nameOf = (button: Element) => (button.ariaLabel ?? button.textContent).trim();
  const taskIn = (element?: Element | null) => /task-\d+/.exec(element?.textContent ?? '')?.[0];
  const taskAbove = (element?: Element | null, filter = '') =>
    taskIn(
      [...document.querySelectorAll(`[data-role=user]${filter}`)].findLast(
        (each) =>
          element && each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
      ),
    );
  const taskOf = (button: Element) => {
    if (control === 'Send') return document.querySelector('textarea')!.value;
    if (control === 'Run again') return taskAbove(button);
    if (control !== 'Stop') return taskIn(button.closest('li, hf-ask-card'));
    const lines = document.querySelectorAll('hf-timeline-row hf-status-line');
    const stoppable = lines.length === 1 && !/Stopping|Finishing/.test(lines[0].textContent);
    // On the session protocol a running reply stands last, below a follow-up that was withdrawn.
    return stoppable ? taskAbove(lines[0], ':not(.withdrawn)') : undefined;
  };

  const isMeant = (button: Element) =>
    nameOf(button) === control && ![undefined, '', ...skip].includes(taskOf(button));

  let task: string | undefined;
  let tappedAt = Infinity;
  const onClick = (click: MouseEvent) => {
    if (task && performance.now() - tappedAt <= latestMs) return;
    const button = (click.target as Element).closest('button');
    if (!task && button && isMeant(button)) {
      task = taskOf(button);
      tappedAt = performance.now();
      return;
    }
    click.stopPropagation();
    click.preventDefault();
  };
  addEventListener('click', onClick, true);
  return {
    aim() {
      const button = [...document.querySelectorAll('button')].find(isMeant);
      button?.scrollIntoView({ block: 'center' });
      const box = button?.getBoundingClientRect();
      return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    },
    end() {
      removeEventListener('click', onClick, true);
      return task;
    },
  };
}

/**
 * Taps twice at one position with a real pointer. Returns the task that the first tap was about,
 * which is all that the user meant; the second lands on whatever is there by then.
 */
export async function doubleTap(
  page: Page,
  control: Control,
  gapMs: number,
  skip: string[] = [],
): Promise<string | undefined> {
  await using watch = await page.evaluateHandle(watchClicks, {
    control,
    skip,
    latestMs: LATEST_MS,
  });
  const place = await watch.evaluate(({ aim }) => aim());
  if (place) {
    await page.mouse.click(place.x, place.y);
    await setTimeout(gapMs);
    await page.mouse.click(place.x, place.y);
  }
  return watch.evaluate(({ end }) => end());
}
