import type { CapacitorConfig } from '@capacitor/cli';

const config: CapacitorConfig = {
  appId: 'app.holdfast',
  appName: 'Holdfast',
  webDir: 'www',
  // Debug builds would otherwise log every plugin call's arguments, tokens included.
  loggingBehavior: 'none',
};

export default config;
