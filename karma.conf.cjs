module.exports = (config) =>
  config.set({
    frameworks: ['jasmine'],
    plugins: ['karma-jasmine', 'karma-chrome-launcher'],
    reporters: ['dots'],
    // Tests of failures log the errors that they cause.
    client: { captureConsole: false },
    listenAddress: '127.0.0.1',
    hostname: '127.0.0.1',
    browserNoActivityTimeout: 120_000,
    browsers: ['Headless'],
    customLaunchers: {
      Headless: {
        base: 'ChromeHeadless',
        flags: [
          '--disable-background-networking',
          '--disable-component-update',
          '--disable-quic',
          '--disable-sync',
          // Chromium refuses to start as root with its sandbox on.
          ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
        ],
      },
    },
  });
