import { Injectable } from '@angular/core';
import { SettingValues } from '../../../../protocol/agent-options';
import { decodeJson } from '../../../../protocol/lenient';

/** One agent of one account. */
export interface AgentRef {
  readonly serverId: string;
  readonly agent: string;
}

/** Remembers what the user chose last for each agent. `suggestedValues` decides what to make of it. */
@Injectable({ providedIn: 'root' })
export class LastChoices {
  of(agent: AgentRef): SettingValues {
    return decodeJson(SettingValues, localStorage.getItem(keyOf(agent)) ?? '') ?? {};
  }

  remember(agent: AgentRef, values: SettingValues): void {
    try {
      localStorage.setItem(keyOf(agent), JSON.stringify({ ...this.of(agent), ...values }));
    } catch (error) {
      // The choice itself is stored with its conversation, so only the suggestion is lost.
      console.error(error);
    }
  }
}

function keyOf({ serverId, agent }: AgentRef): string {
  return `last-choices/${serverId}/${agent}`;
}
