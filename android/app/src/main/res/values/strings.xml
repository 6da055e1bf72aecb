<?xml version='1.0' encoding='utf-8'?>
<resources>
    <string name="app_name">Holdfast</string>
    <string name="title_activity_main">Holdfast</string>
    <string name="package_name">app.holdfast</string>
    <string name="custom_url_scheme">app.holdfast</string>
</resources>
