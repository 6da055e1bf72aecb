<?xml version="1.0" encoding="utf-8"?>
<!-- This file cannot name address ranges, so stream.core.Cleartext decides where plain HTTP may go. -->
<network-security-config>
    <base-config cleartextTrafficPermitted="true">
        <trust-anchors>
            <certificates src="system" />
            <certificates src="user" />
        </trust-anchors>
    </base-config>
</network-security-config>
