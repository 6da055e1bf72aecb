import { systemClock } from './web/clock';
import { IndexedDbFiles } from './web/files';
import { WebHost } from './web/web-host';

/** The page's one host, wired to the browser's clock, network state and storage. */
export const browserHost = new WebHost(new IndexedDbFiles(), systemClock);

const reportNetwork = (): void => browserHost.setOnline(navigator.onLine);
const reportVisibility = (): void => browserHost.setForeground(!document.hidden);
addEventListener('online', reportNetwork);
addEventListener('offline', reportNetwork);
document.addEventListener('visibilitychange', reportVisibility);
reportNetwork();
reportVisibility();
