<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-taktlab-workspace">
    <comment>Taktlab workspace</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="taktlab"/>
    <glob pattern="*.taktlab"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <!-- The application id. -->
        <match type="string" offset="68" value="TAKT"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-taktlab-recording">
    <comment>Taktlab probe recording</comment>
    <icon name="taktlab"/>
    <glob pattern="*.takt"/>
    <magic>
      <match type="string" offset="0" value="\x89TAKT\r\n\x1a"/>
    </magic>
  </mime-type>
</mime-info>
