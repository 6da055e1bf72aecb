<?xml version="1.0" encoding="utf-8"?>
<paths>
    <!-- Where Capacitor has the camera app put a photo. -->
    <external-files-path name="photos" path="Pictures" />
    <!-- The copy of an attachment that another app is showing. -->
    <cache-path name="opened" path="opened" />
</paths>
