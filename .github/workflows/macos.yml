name: macOS

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  package:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Build the dmg and zip files
        env:
          CERTIFICATE: ${{ github.event_name == 'push' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          # electron-builder takes even an empty CSC_LINK for a certificate.
          if [ -n "$CERTIFICATE" ]; then export CSC_LINK=$CERTIFICATE; fi
          npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: Vantage
          path: |
            dist/*.dmg
            dist/*.zip
      - name: Write the Mac report
        if: ${{ !cancelled() }}
        run: |
          mkdir -p ~/.config/vantage
          echo '{ "actions": { "local": true } }' >~/.config/vantage/config.jsonc
          npm run mac-report -- --app ~/Library/Caches/vantage-build/package/mac-arm64/Vantage.app
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: mac-report
          path: dist/mac-report.md
      - name: Run the other unit tests
        if: ${{ !cancelled() }}
        run: npm test -- unit --exclude 'test/unit/{probe,actions}/**'
