// Capacitor runs this after it copies the web build into the Android project. The app reads its files
// from the package and has a SQLite of its own, so it needs no compressed copy and no WebAssembly.
import { globSync, rmSync } from 'node:fs';

for (const file of globSync('android/app/src/main/assets/public/**/*.{br,gz,wasm}')) rmSync(file);
