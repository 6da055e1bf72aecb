// What the first chat does without. It is one chunk, because each further one would cut the code that
// it shares with the chat into more files. Import it only in a `@defer` block or with `import()`.
export { FileViewer } from './chat/files/file-viewer';
export { landOnHit } from './chat/landing/land-on-hit';
export { ConnectPage } from './connect/connect-page';
export { ConversationExport } from './conversations/export/conversation-export';
export { SearchHits } from './conversations/search/search-hits';
export { Overview } from './overview/overview';
export { DiagnosticsPage } from './settings/diagnostics-page';
export { ServerPage } from './settings/server-page';
export { SettingsPage } from './settings/settings-page';
