<?xml version="1.0" encoding="utf-8"?>
<layer-list xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:drawable="@color/splash_background" />
    <item
        android:width="108dp"
        android:height="108dp"
        android:drawable="@mipmap/ic_launcher"
        android:gravity="center" />
</layer-list>
