<?xml version="1.0" encoding="utf-8"?>
<!-- As in src/theme/palette.css. -->
<resources>
    <color name="ic_launcher_background">#12564C</color>
    <color name="splash_background">#F8F6F1</color>
</resources>
