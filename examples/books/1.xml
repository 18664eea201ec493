<book>
  <title>Tide Tables for Landlubbers</title>
  <author _list="true">Maren Oakhill</author>
  <price>12.50</price>
  <publisher>Saltmarsh Press</publisher>
  <pages>184</pages>
  <tag>sea</tag>
  <tag>reference</tag>
</book>
