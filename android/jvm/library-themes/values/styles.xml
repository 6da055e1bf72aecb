<?xml version="1.0" encoding="utf-8"?>
<!-- Empty stand-ins for the androidx themes that the app's own extend, so that aapt2 can link without them. -->
<resources>
    <style name="Theme.AppCompat.DayNight.NoActionBar" parent="" />
    <style name="Theme.SplashScreen" parent="" />
</resources>
