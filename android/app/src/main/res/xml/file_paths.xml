<?xml version="1.0" encoding="utf-8"?>
<!-- Where Capacitor has the camera app put a photo. -->
<paths>
    <external-files-path name="photos" path="Pictures" />
</paths>
