// Capacitor runs this after it copies the web build into the Android project. The app reads its files
// from the package and has a SQLite of its own, so it needs no compressed copy, worker or WebAssembly.
import { globSync, rmSync } from 'node:fs';

const UNUSED = 'android/app/src/main/assets/public/**/{*.br,*.gz,*.wasm,service-worker.js}';

for (const file of globSync(UNUSED)) rmSync(file);
