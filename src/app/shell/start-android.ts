import type { Injector } from '@angular/core';
import { SystemBars, SystemBarsStyle } from '@capacitor/core';
import { AndroidNotifications } from '../notifications/android/android-notifications';
import { NotificationTaps } from '../notifications/android/notification-taps';
import { UnifiedPush } from '../notifications/android/unified-push';
import { AndroidEvents } from './android-events';

/** Starts what only the Android app has. A browser never loads this file. */
export async function startAndroid(injector: Injector): Promise<void> {
  // Capacitor reads the theme for the bars only when it is asked to.
  matchMedia('(prefers-color-scheme: dark)').addEventListener(
    'change',
    () => void SystemBars.setStyle({ style: SystemBarsStyle.Default }),
  );
  injector.get(AndroidNotifications).start();
  injector.get(UnifiedPush);
  await injector.get(NotificationTaps).start();
  await injector.get(AndroidEvents).start();
}
