<?xml version="1.0" encoding="utf-8"?>
<!-- The mark of public/icon.svg, inside an adaptive icon's safe zone. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp"
    android:height="108dp"
    android:viewportWidth="108"
    android:viewportHeight="108">
    <group
        android:pivotX="54"
        android:pivotY="54"
        android:scaleX="0.9"
        android:scaleY="0.9">
        <path
            android:pathData="M54,47.5V77M46,55H62M35.5,61C36.5,70.5 44.5,77 54,77C63.5,77 71.5,70.5 72.5,61"
            android:strokeColor="#F8F6F1"
            android:strokeLineCap="round"
            android:strokeLineJoin="round"
            android:strokeWidth="5" />
        <path
            android:fillColor="#F2B84B"
            android:pathData="M54,27.5A10,10 0,0 1,54 47.5H45.5A1.5,1.5 0,0 1,44 46V37.5A10,10 0,0 1,54 27.5ZM54,33A4.5,4.5 0,0 0,54 42A4.5,4.5 0,0 0,54 33Z" />
    </group>
</vector>
