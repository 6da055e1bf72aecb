import { Injectable } from '@angular/core';
import type { Observable } from 'rxjs';
import type { SettingValues } from '../../../protocol/agent-options';
import type { Statement } from '../../storage/database';
import type { PendingMessage, PendingTask } from '../../storage/pending';
import type { Conversation, Message, Protocol } from '../../storage/records';
import type { AskPart, Choice, ReplyPart } from '../../storage/reply-part';
import type { HostRequest, RequestBase } from '../../stream-host/definitions';
import type { HostState } from '../../stream-host/host-state';
import type {
  JournalEntry,
  JournalRecord,
  StreamId,
  TypedRequest,
} from '../../stream-host/journal-entry';
import type { Milestone } from './milestones';
import type { SharedView, TaskView } from './task-view';
import {
  streamKey,
  type Change,
  type LiveTask,
  type SharedStream,
  type StreamRef,
  type Work,
} from './work-state';

/** How a message is to be run. */
export interface SendOptions {
  /** It goes to the running turn, instead of waiting for its end. */
  readonly steer?: boolean;
  /** These replace the conversation's own. */
  readonly settings?: SettingValues;
}

/** A message that has no place in its conversation yet. */
export type NewMessage = Omit<PendingMessage, 'ordinal'> & SendOptions;

/** All that the engine needs to know of a wire protocol. */
export interface ProtocolAdapter<Row extends PendingTask = PendingTask> {
  readonly protocol: Row['protocol'];
  /** Present if one stream carries a whole conversation, whichever device is talking. */
  readonly sharing?: Sharing;
  /** Begins any work of its own, after the first recovery. */
  start?(): void;
  /** The pending row of a new message. It goes after the message at `newestOrdinal`. */
  createTask(
    message: NewMessage,
    conversation: Conversation,
    newestOrdinal: number,
    work: Work,
  ): Row;
  /** The conversation of a message that was typed into a notification. It may be a new one. */
  conversationOf(request: TypedRequest): Conversation;
  /** Makes a new row say exactly what the host has sent, if a repeat must not differ from that. */
  asSent?(task: Row, request: TypedRequest): Row;
  /** What the host needs in order to send a task, or to take it back. */
  requestOf(task: LiveTask<Row>, base: RequestBase, work: Work): HostRequest;
  /** The body that answers an ask on a stream. */
  encodeAnswer(ask: AskPart, choices: readonly Choice[], stream: StreamId): object;
  /** What a journal entry changes for a task that has not ended. */
  foldTask(task: LiveTask<Row>, record: JournalRecord, work: Work): Change;
  /** What stores the result of a task that has ended. `seen` is true if its chat is on screen. */
  resultStatements(task: LiveTask<Row>, seen: boolean): Statement[];
  /** Asks for the repairs that are due at a recovery. */
  recover(work: Work): Change;
  /** Gets what a stream has missed. Unsubscribing discards a result that has not been stored. */
  repair(target: StreamRef): Observable<unknown>;
  viewOf(task: LiveTask<Row>, host: HostState, work: Work): TaskView;
  /** What has ended or begun to ask between two moments. */
  milestones(before: Work, after: Work): Milestone[];
  /** Fetches and stores the page before the oldest stored message. */
  loadEarlier(conversation: Conversation): Promise<void>;
  /** The row that stops a task and every sub-agent that it has started. */
  createTreeStop?(message: NewMessage, taskId: string): Row;
}

/** The part of an adapter that deals with shared streams. */
export interface Sharing<State extends SharedStream = SharedStream> {
  /** The stream that carries a conversation, once the server has it. */
  streamOf(conversation: Conversation): StreamId | undefined;
  load(): Promise<State[]>;
  store(state: State): Statement;
  /** What a journal entry changes, if it is about one of these streams. */
  fold(serverId: string, entry: JournalEntry, work: Work): Change;
  viewOf(state: State, host: HostState): SharedView;
  /** A running reply's parts, without the steps that are among the stored messages already. */
  withoutStored(parts: readonly ReplyPart[], messages: readonly Message[]): readonly ReplyPart[];
  rename(conversation: Conversation, title: string): Promise<unknown>;
}

/** The adapters, which are registered at start-up because they depend on the engine in turn. */
@Injectable({ providedIn: 'root' })
export class Adapters {
  readonly all: ProtocolAdapter[] = [];

  of({ protocol }: { protocol: Protocol }): ProtocolAdapter {
    const adapter = this.all.find((each) => each.protocol === protocol);
    if (!adapter) throw new Error(`This build does not speak the ${protocol} protocol`);
    return adapter;
  }

  /** The shared stream of a conversation, if it has one. */
  streamOf(conversation: Conversation, work: Work): SharedStream | undefined {
    const stream = this.of(conversation).sharing?.streamOf(conversation);
    return stream ? work.streams.get(streamKey({ ...conversation, stream })) : undefined;
  }
}
