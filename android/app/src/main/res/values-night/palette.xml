<?xml version="1.0" encoding="utf-8"?>
<resources>
    <color name="splash_background">#101917</color>
</resources>
