<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-regviz">
    <comment>regviz lecture</comment>
    <comment xml:lang="vi">Bài giảng regviz</comment>
    <sub-class-of type="application/json"/>
    <icon name="regviz"/>
    <glob pattern="*.regviz"/>
  </mime-type>
</mime-info>
