import { Component, computed, effect, inject, input, linkedSignal, untracked } from '@angular/core';
import { Capacitor } from '@capacitor/core';
import { IonIcon } from '@ionic/angular/ion-icon';
import { downloadOutline } from 'ionicons/icons';
import { mediaTypeOf } from '../../chat/composer/attachments';
import { revealedLine } from '../../chat/parts/revealed';
import { Attempt } from '../../common/attempt';
import { Sharing } from '../../common/sharing';
import { Markdown } from '../../markdown/markdown';
import { conversationPath, withQuery } from '../../servers/conversation-client';
import { hasCode } from '../../servers/rest';
import { WorkspaceClient } from '../../servers/workspace-client';
import { STREAM_HOST } from '../../stream-host/stream-host';
import { ConversationTimeline } from '../../tasks/view/conversation-timeline';
import { CodeView } from '../code/code-view';
import { KeptReads, type KeptFile, type Owner } from '../kept-reads';
import { PanelFrame } from '../panel-frame';
import { nameOf, PanelRoute, parentOf } from '../panel-route';
import { Reading } from '../reading';
import { ReadingNotice } from '../reading-notice';
import { contentOf, hunkOfText } from './file-content';
import { Picture } from './picture';

/** Parsing a longer text as markdown would freeze the page. */
const MARKDOWN_CHARS = 200_000;

/** A file as it is now in the conversation's folder. */
@Component({
  selector: 'hf-file-view',
  imports: [CodeView, IonIcon, Markdown, PanelFrame, Picture, ReadingNotice],
  templateUrl: './file-view.html',
  styles: `
    [slot='end'] {
      display: flex;
      align-items: center;
    }
    hf-markdown,
    hf-picture,
    p {
      display: block;
      max-width: var(--hf-measure);
      margin: 16px 18px;
    }
  `,
})
export class FileView {
  readonly owner = input.required<Owner>();
  readonly path = input.required<string>();
  readonly line = input<number>();

  readonly #reads = inject(KeptReads);
  readonly #client = inject(WorkspaceClient);
  readonly #route = inject(PanelRoute);
  readonly #chat = inject(ConversationTimeline);
  readonly #host = inject(STREAM_HOST);
  readonly #sharing = inject(Sharing);

  protected readonly download = downloadOutline;
  protected readonly saving = new Attempt();
  protected readonly name = computed(() => revealedLine(nameOf(this.path())));
  protected readonly folder = computed(() => revealedLine(parentOf(this.path())));
  protected readonly reading = new Reading(
    () => {
      const path = this.path();
      const route = withQuery(`${conversationPath(this.owner())}/file`, { path });
      return this.#reads.latestFile(this.owner(), route, (file) => contentOf(path, file));
    },
    () => this.#chat.conversation()?.listed?.result_rev,
  );
  protected readonly text = computed(() => {
    const file = this.reading.value();
    return file?.kind === 'text' ? file.text : '';
  });
  protected readonly hunk = computed(() => hunkOfText(this.path(), this.text()));
  protected readonly isMarkdown = computed(
    () => /\.(md|markdown)$/i.test(this.path()) && this.text().length <= MARKDOWN_CHARS,
  );
  /** A line can be pointed at only in the source. */
  protected readonly showsSource = linkedSignal({
    source: () => [this.path(), this.line()],
    computation: () => this.line() !== undefined,
  });

  constructor() {
    effect(() => {
      if (hasCode(this.reading.error(), 'unknown_file'))
        untracked(() => void this.#lookElsewhere());
    });
  }

  protected save({ id, content }: KeptFile): Promise<void> {
    const name = nameOf(this.path());
    return this.saving.run(async () =>
      Capacitor.isNativePlatform()
        ? this.#host.openAttachment({ id, name, type: mediaTypeOf({ name, type: content.type }) })
        : this.#sharing.download(name, content),
    );
  }

  /** An agent often names a file without its folders. If only one file ends so, that one is meant. */
  async #lookElsewhere(): Promise<void> {
    const path = this.path();
    const found = await this.#client.paths(this.owner(), path).catch(() => []);
    if (path !== this.path()) return;
    const [only, ...others] = found.filter((each) => each.endsWith(`/${path}`));
    if (only && others.length === 0) this.#route.openPath({ path: only, line: this.line() }, true);
  }
}
