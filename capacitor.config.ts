import type { CapacitorConfig } from '@capacitor/cli';

const config: CapacitorConfig = {
  appId: 'app.holdfast',
  appName: 'Holdfast',
  webDir: 'www',
  // Debug builds would otherwise log every plugin call's arguments, tokens included.
  loggingBehavior: 'none',
  // Angular builds for this version, and it is the last that Android 7 has.
  android: { minWebViewVersion: 119 },
  server: { errorPath: 'old-webview.html' },
  plugins: {
    SystemBars: { insetsHandling: 'css', initialViewportFitValueHint: 'cover' },
    // Android encrypts the app's files already, and a key of our own would be one more thing to lose.
    CapacitorSQLite: { androidIsEncryption: false },
    LocalNotifications: { smallIcon: 'ic_notification' },
  },
};

export default config;
