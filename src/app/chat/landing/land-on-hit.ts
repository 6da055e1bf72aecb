import { anyOf, WordFinder } from '../../../protocol/word-search';
import type { TappedHit } from '../../conversations/search/search-target';
import { passagesOfReply, type Passage } from '../../conversations/search/passages';
import type { TimelineItem } from '../../tasks/view/timeline-item';
import type { OpenedRows } from '../parts/layout/opened-rows';
import { toolOwnerOf } from '../parts/tools/tool-owner';
import { highlightWords } from './highlight-words';

/** Opens what hides a hit's words, and marks them until `ended`. */
export function landOnHit(
  hit: TappedHit,
  items: readonly TimelineItem[],
  openedRows: OpenedRows,
  ended: AbortSignal,
): void {
  const { conversationId, words } = hit;
  const { requestId } = toolOwnerOf(conversationId, hit.key);
  const item = itemOf(hit, requestId, items);
  const element = document.querySelector<HTMLElement>(
    `[data-item="${CSS.escape(item?.key ?? '')}"]`,
  );
  if (!item || !element) return;
  const parts =
    item.kind === 'reply' ? item.parts : item.kind === 'outcome' ? item.message.parts : [];
  const row =
    hit.row ?? new WordFinder<Passage>(words).read(...passagesOfReply(parts)).nearest?.row;
  if (row) openedRows.set(requestId, [row], true);
  highlightWords(element, anyOf(words), row, ended);
}

/** A steered message has no row of its own, and is in the reply above its place. */
function itemOf(
  hit: TappedHit,
  requestId: string,
  items: readonly TimelineItem[],
): TimelineItem | undefined {
  const unfinished = hit.inReply ? `${requestId}:outcome` : undefined;
  return (
    items.find(({ key }) => key === hit.key || key === unfinished) ??
    items.findLast(
      (each) => 'message' in each && (each.message?.ordinal ?? Infinity) <= hit.ordinal,
    )
  );
}
