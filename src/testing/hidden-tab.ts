import { TestBed } from '@angular/core/testing';
import { Installation } from '../app/installation/installation';
import { AppVisibility } from '../app/lifecycle/app-visibility';
import { BrowserNotifications } from '../app/notifications/web/browser-notifications';

/** Hides the tab of a booted app, and returns the list that its notifications' bodies are added to. */
export function notifyFromHiddenTab(): unknown[] {
  const bodies: unknown[] = [];
  spyOnProperty(Notification, 'permission').and.returnValue('granted');
  const showNotification = (_: string, { body }: NotificationOptions) => bodies.push(body);
  Object.assign(TestBed.inject(Installation), {
    possible: true,
    worker: async () => ({ showNotification }),
  });
  Object.assign(TestBed.inject(AppVisibility), { foreground: () => false });
  TestBed.inject(BrowserNotifications).start();
  return bodies;
}
