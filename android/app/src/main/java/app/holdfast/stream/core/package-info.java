/**
 * Every decision of the Android host, in plain Java: no class here imports {@code android.*}.
 * Android drives it through {@code Host}, and it drives Android through {@code Platform}. A package
 * imports only from the lines above its own:
 *
 * <pre>
 * model           values, and what all accounts share: the loop, the clock, the disk, the vault
 * journal         what has arrived and is not yet in the app's database, and what is yet to leave
 * push            UnifiedPush registrations, and decrypting their messages
 * notify          notifications, and when the service runs
 * http            reaching a server: calls, failures, the retry rule, a held request
 * task, session   one protocol each
 * this package    the host and its accounts
 * </pre>
 */
package app.holdfast.stream.core;
