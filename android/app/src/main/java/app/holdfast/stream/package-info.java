/**
 * The Android side of the host: the plugin, the service and the notifications. They only translate.
 */
package app.holdfast.stream;
